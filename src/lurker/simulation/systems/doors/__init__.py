"""Routes by way of shut doors, waiting at them, and opening them."""
