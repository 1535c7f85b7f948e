"""From results and typed marks to sheets and pages."""
