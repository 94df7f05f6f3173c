"""What happens when JAX lowers a call: plan it, check its budget, emit it."""
