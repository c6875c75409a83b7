from polywer_metric.cli import main

main()
