"""Work on jaxprs, before import: flattening them, and moving large values out of loops."""
