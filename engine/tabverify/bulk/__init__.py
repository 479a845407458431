"""Requests in bulk: `lines` reads them, `pool` or `cluster` answers them, `journal` keeps the answers.

Every request gets exactly one line of JSON, in order. That is what lets a run resume by counting lines.
"""
