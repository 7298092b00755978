// Starts the interactive API reference, which calls the API with this browser's session.

const root = document.getElementById("reference");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  defaultModelsExpandDepth: -1,
  // Its default would send the schema's address to an outside validator.
  validatorUrl: null,
  requestInterceptor(request) {
    if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
