"""All that shows a fitted model: its summary, text, rules, drawing, trace and explanations."""
