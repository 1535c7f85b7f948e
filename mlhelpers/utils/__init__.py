"""Helpers that know nothing about the course: argument checks, threads, text and files."""
