"""Each experiment joins the parts and returns a result. None of them prints or writes."""
