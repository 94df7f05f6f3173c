"""From JAX to the IR: work on jaxprs, then the importer."""
