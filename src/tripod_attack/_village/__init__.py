"""The village as data. One description gives what is drawn, bumped into and seen through."""
