"""Drafts from a work's public record and its picture, for a curator to review."""
