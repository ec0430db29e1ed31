"""Flight and swimming, as a way of moving."""
