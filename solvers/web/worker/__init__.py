"""A process that loads specs and calls the API for the server. It reads only its folder and the bundled specs."""
