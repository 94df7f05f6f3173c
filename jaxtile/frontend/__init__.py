"""From JAX to the IR: work on jaxprs, the program of one device, and the importer."""
