"""The Gradio Space: PolyWER and FASTSUBS in a browser, built on the two packages' public names."""
