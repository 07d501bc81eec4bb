"""TOML text: laying out new text, and changing one key without touching another byte."""
