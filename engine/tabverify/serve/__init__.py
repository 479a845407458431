"""The HTTP service: one process speaks HTTP and owns the queue, and worker processes verify.

See docs/deployment.md.
"""
