"""The command: parse a request, make one public call, show the result."""
