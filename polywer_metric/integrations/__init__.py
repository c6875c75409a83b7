"""Where the scorer meets other libraries: evaluate, datasets, Trainer and torch.distributed."""
