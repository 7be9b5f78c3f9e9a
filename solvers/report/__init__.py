"""Results as people see them: on a terminal, as SVG, as pages and as files."""
