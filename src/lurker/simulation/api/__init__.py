"""The public handles and events. Handles check arguments, convert units and delegate."""
