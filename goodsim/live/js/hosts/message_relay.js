// A Streamlit component that relays its messages to streamlit.js, which may not have loaded yet.
// Streamlit sends a component's code with each instance, so this is kept small.

export default function relayMessages({ parentElement, data, setTriggerValue }) {
  if (parentElement.goodsimData === data) return;
  parentElement.goodsimData = data;
  (window.goodsimRelayed ??= []).push({ data, ask: (request) => setTriggerValue("request", request) });
  document.dispatchEvent(new Event("goodsim-relayed"));
}
