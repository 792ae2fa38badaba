"""An index of content images, searched by the text around them."""
