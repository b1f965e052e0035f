"""Textbook questions: rules, methods, syllabuses, checking and exercises."""
