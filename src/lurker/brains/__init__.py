"""Behaviour trees and state machines."""
