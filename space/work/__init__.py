"""What visitors ask for, checked and carried out. Nothing here knows Gradio."""
