"""What small-rows.yaml does, as a user's own function."""


def transform(row: dict) -> dict:
    for tool in row["tools"]:
        tool["name"] = "look_up"
        properties = tool["parameters"]["properties"]
        properties["phrase"] = properties.pop("query")
    parts = [part for message in row["messages"] for part in message["content"]]
    for part in parts:
        if part["type"] == "tool_call":
            part.update(name="look_up", arguments={"phrase": part["arguments"]["query"]})
    parts[-1]["text"] = f"<answer>{parts[-1]['text']}</answer>"
    row["messages"] = [{"role": "system", "content": "Search before you answer."}, *row["messages"]]
    return row
