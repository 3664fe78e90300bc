"""Controls, generated from the declarations of parameters."""
