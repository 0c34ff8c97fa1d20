"""What is new for a reader since they last heard, and the forms that it takes."""
