"""Commands that write the sheets on which texts are labelled, and store the answers in `evaluation/labels`."""
