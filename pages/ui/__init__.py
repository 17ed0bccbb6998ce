"""What the pages share: the frame, link state, controls, figures and the job pool."""
