"""The course as static files, which need no server."""
