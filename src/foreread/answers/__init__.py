"""From a question and the models' rows to the results that people see."""
