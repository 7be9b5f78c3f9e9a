"""What the browser shows, built with NiceGUI. Users' text goes in only as text, and pictures only from `report`."""
