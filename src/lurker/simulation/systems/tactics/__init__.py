"""Cover, routes that avoid a threat, claims on places, and squads."""
