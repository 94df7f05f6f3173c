"""Chooses the steps that cut through loops and rematerialize, where nests alone cannot fit."""
