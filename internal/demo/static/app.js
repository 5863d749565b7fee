for (const button of document.querySelectorAll("[data-delete]")) {
  button.addEventListener("click", () => {
    const dialog = document.getElementById("confirm");
    dialog.querySelector("h2").textContent = `Delete ${button.dataset.name}?`;
    dialog.querySelector("form").action = button.dataset.delete;
    dialog.showModal();
  });
}

// The button stays enabled while the request is under way. That is the app's planted bug: see pay in shop.go.
for (const form of document.querySelectorAll("[data-send]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const output = form.querySelector("output");
    const response = await fetch(form.dataset.send, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    output.textContent = await response.text();
    output.className = response.ok ? "notice success" : "notice error";
    if (response.ok && form.dataset.then) location.assign(form.dataset.then);
  });
}
