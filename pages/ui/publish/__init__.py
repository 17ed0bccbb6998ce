"""`wmlab publish`: Markdown with lab links in it, as a static page."""
