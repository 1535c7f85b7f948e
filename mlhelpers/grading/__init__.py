"""Release an assignment, and turn what students hand in into marks and feedback. See docs/grading.md."""
