"""Tagkin: a photo library that learns its owner's keywords."""
