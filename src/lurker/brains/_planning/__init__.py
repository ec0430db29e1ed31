"""Goal-oriented action planning (GOAP). `lurker.brains` exports what is public."""
