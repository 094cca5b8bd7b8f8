"""From last period's report to this period's.

`binding` finds what changes and records it as a `plan`, which `manifest` stores. `values` and
`sheet` hold a period's figures, `filling` sets them against the plan, and `rebinding` splices them
in. `harvest` reads them out of another issue, and `verification` and `staleness` judge the result.
"""
