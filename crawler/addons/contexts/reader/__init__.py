"""What readers can do. The operator only makes and removes their accounts."""
