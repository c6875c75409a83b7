from polywer_metric.command import main

main()
