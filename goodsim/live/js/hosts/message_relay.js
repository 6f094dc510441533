// A Streamlit component that hands each of its instances to streamlit.js, which may not have loaded yet.
// Streamlit sends a component's code with each instance, so this is kept small.

export default function relayInstance(instance) {
  const wake = () => document.dispatchEvent(new Event("goodsim-relayed"));
  (window.goodsimRelayed ??= []).push(instance);
  wake();
  // What was held by a view that has left the page is no longer on the screen.
  return () => setTimeout(wake);
}
