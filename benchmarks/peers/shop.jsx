// A React shop with a history router, whose pages fetch their data. Built by the render suite.
import {useEffect, useState} from "react";
import {createRoot} from "react-dom/client";
import {BrowserRouter, Link, Route, Routes, useParams} from "react-router-dom";

function useJson(url) {
  const [data, setData] = useState(null);
  useEffect(() => void fetch(url).then(reply => reply.json()).then(setData), [url]);
  return data;
}

function Related({id}) {
  const ids = useJson(`/api/${id}-related.json`) ?? [];
  return ids.map(other => (
    <li key={other}><Link to={`/p/${other}`}>Product {other}</Link></li>
  ));
}

function Product() {
  const {id = 0} = useParams();
  const product = useJson(`/api/${id}.json`);
  if (!product) {
    return <p>Loading</p>;
  }
  return (
    <main>
      <h1>{product.name}</h1>
      {product.text.map((text, index) => <p key={index}>{text}</p>)}
      <ul><Related id={id}/></ul>
    </main>
  );
}

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <Routes><Route path="/p/:id" element={<Product/>}/></Routes>
  </BrowserRouter>
);
