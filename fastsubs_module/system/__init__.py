"""What the package asks of the machine: files, threads and a progress bar."""
