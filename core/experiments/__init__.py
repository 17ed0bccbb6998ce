"""Settings in, result out. Pages, commands and tests all call these functions.

The memory     writing, rollouts, rollout_result, trace, held_out, sweeps, one_step, unseen, order
The network    training, probing, probe_pictures, editing, edit_cases
Coherence      coherence, trips, coverage
Othello        othello, and the files that begin with it
Published      reproduce, published_memory, published_networks
Plumbing       experiment, settings, catalog, links, cache, describe, archives

A function named `…_seconds` estimates a cost, so that a server can refuse work before it starts.
"""
