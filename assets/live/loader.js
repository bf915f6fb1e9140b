// The component's entry. The real scripts are modules, served beside the page.
export default function (component) {
  // The address that the tab first loaded is right behind any proxy or sub-path.
  const files = new URL(component.data.files, performance.getEntriesByType("navigation")[0].name);
  Promise.all([
    import(new URL("host.js", files)),
    import(new URL(`scenes/${component.data.scene}.js`, files)),
  ]).then(([host, scene]) => component.data.digest && host.show(component, scene));
}
