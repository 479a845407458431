"""The HTTP service: one process speaks HTTP and owns the queue, and worker processes verify.

`mcp` serves the same requests to an agent, over standard input and output.

See docs/deployment.md.
"""
