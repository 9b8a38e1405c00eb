"""The server behind `emplot open`: a folder's books in the browser, to be read and corrected on this computer alone."""
