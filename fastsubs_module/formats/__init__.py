"""The formats that models come in. Each reader gives `NgramTables`."""
